#!/bin/sh
# Starts PostgreSQL, the first time with a database whose owner is no superuser. OWNER_PASSWORD is that owner's.
set -eu
if [ ! -e "$PGDATA" ]; then
  # Made beside its place, so that a start that is cut short leaves no half of a cluster.
  rm -rf "$PGDATA.new"
  initdb -D "$PGDATA.new" -U postgres -E UTF8 --locale=C --auth-local=peer --auth-host=scram-sha-256
  echo 'host workmate all all scram-sha-256' >>"$PGDATA.new/pg_hba.conf"
  postgres --single -D "$PGDATA.new" -c exit_on_error=on postgres >/dev/null <<SQL
create role workmate_owner login createrole password '$(printf %s "$OWNER_PASSWORD" | sed "s/'/''/g")'
create database workmate owner workmate_owner
SQL
  mv "$PGDATA.new" "$PGDATA"
fi
# Kubernetes opens a volume to its group at every mount, which PostgreSQL refuses.
chmod 700 "$PGDATA"
# Errors are logged without the statement and the row, which can hold what people wrote.
exec postgres -c listen_addresses='*' -c unix_socket_directories=/tmp -c max_connections=200 -c jit=off \
  -c log_min_error_statement=panic -c log_error_verbosity=terse
