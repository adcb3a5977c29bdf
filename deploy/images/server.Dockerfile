# The API, the workers and the commands. `npm run images` lays out its context: Workmate built, with the packages for one
# architecture. The base needs Node 24 on its PATH, and apt-get unless it has git.
ARG BASE=node:24-bookworm-slim
FROM ${BASE}
RUN command -v git || \
    (apt-get update && apt-get install -y --no-install-recommends git ca-certificates && rm -rf /var/lib/apt/lists/*)
RUN install -d -o 1000 -g 1000 /data && ln -s /opt/workmate/bin/workmate.js /usr/local/bin/workmate
# The packages come first: they are large and change less often.
COPY node_modules/ /opt/workmate/node_modules/
COPY runtimes/ /opt/runtimes/
COPY workmate/ /opt/workmate/
ENV HOME=/tmp WORKMATE_DATA=/data WORKMATE_HOST=0.0.0.0 WORKMATE_IMAGE_RUNTIMES=/opt/runtimes
USER 1000:1000
EXPOSE 7420
ENTRYPOINT ["workmate"]
CMD ["--help"]
