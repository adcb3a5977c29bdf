# The image of every tenant's container. The base needs Node 24 on its PATH, and apt-get unless it has git, ripgrep and curl.
ARG BASE=node:24-bookworm-slim
FROM ${BASE}
RUN (command -v git && command -v rg && command -v curl) || \
    (apt-get update && apt-get install -y --no-install-recommends git ripgrep curl ca-certificates && \
     rm -rf /var/lib/apt/lists/*)
ARG TOOLBOX=true
COPY debian.sh default_font.py /opt/workmate/toolbox/
RUN [ "$TOOLBOX" = false ] || sh /opt/workmate/toolbox/debian.sh
# The agents come first: they are large and change less often than the runner.
COPY bin/ /opt/workmate/bin/
COPY agents/ /opt/workmate/agents/
COPY runtimes/ /opt/runtimes/
COPY runner.mjs bridge.mjs /opt/workmate/
RUN chmod a+rx /opt/workmate /opt/workmate/bin
ENV PATH=/opt/workmate/bin:${PATH}
