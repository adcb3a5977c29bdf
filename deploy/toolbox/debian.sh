#!/bin/sh
# Adds the toolbox to a Debian system, as root. `conda.sh` makes the same one for sandboxes that have no image.
set -eu
if ! python3 -c 'import pandas, matplotlib, pdfminer' 2>/dev/null || [ ! -d /usr/share/fonts/truetype/wqy ]; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    python-is-python3 python3-pip python3-venv python3-pandas python3-matplotlib python3-openpyxl python3-xlrd \
    python3-docx python3-pypdf python3-pdfminer python3-reportlab python3-olefile python3-charset-normalizer \
    fonts-wqy-microhei
  apt-get clean
  rm -rf /var/lib/apt/lists/*
fi
# The system is read-only in a sandbox, so pip installs into the conversation's home.
printf '[global]\nbreak-system-packages = true\n' >/etc/pip.conf
python3 "$(dirname "$0")/default_font.py" /usr/share/fonts/truetype/wqy/wqy-microhei.ttc
