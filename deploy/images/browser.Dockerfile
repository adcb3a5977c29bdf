# A sandbox image with a browser. Its context is deploy/toolbox.
ARG SANDBOX
FROM ${SANDBOX}
COPY browser.sh browser.mjs /opt/workmate/toolbox/
RUN sh /opt/workmate/toolbox/browser.sh
