import { SqlMigration } from '#libs/foundation';

export class ChannelTelemetry1798700000010 extends SqlMigration {
  protected readonly sql = `
    -- The W3C traceparent of whatever queued it.
    alter table delivery add trace_parent text;

    create function pending_deliveries() returns setof uuid language sql stable
      as $$ select id from delivery where status = 'pending' $$;
    call allow_lookup('pending_deliveries()', 'delivery', 'id');

    -- The same rule as healthOf.
    create function channels_in_health(wanted_platform text, wanted_health text) returns setof uuid language sql stable as $$
      select id from channel where removed_at is null and platform = wanted_platform and wanted_health = case
        when problems @> '[{"isFatal": true}]' then 'down'
        when transport = 'webhook' or (is_connected and holder in (select id from replica where alive_until > now()))
          then case when problems = '[]' then 'ok' else 'impaired' end
        when connection_problem is not null then 'down'
        else 'connecting' end
    $$;
    call allow_lookup('channels_in_health(text, text)', 'channel', 'platform, transport, problems, is_connected, connection_problem');
  `;
}
