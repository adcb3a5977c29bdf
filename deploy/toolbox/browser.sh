#!/bin/sh
# Adds headless Chromium and Playwright's MCP server to a sandbox image, as root.
set -eu
if ! command -v chromium; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends chromium fonts-wqy-microhei
  apt-get clean
  rm -rf /var/lib/apt/lists/*
fi
[ -d /opt/browser ] || npm install --prefix /opt/browser --ignore-scripts --no-audit --no-fund @playwright/mcp@0.0.86
install -D -m 755 "$(dirname "$0")/browser.mjs" /opt/workmate/mcp/browser
