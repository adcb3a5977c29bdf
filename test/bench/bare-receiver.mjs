// The least that stores a webhook before it answers: Express, and one insert.
import express from 'express';
import pg from 'pg';

const pool = new pg.Pool({ connectionString: process.argv[2] });
await pool.query('create table event (id bigint generated always as identity primary key, channel text, body jsonb)');

const server = express()
  .post('/api/v1/webhooks/:channel', express.json(), (request, response, next) => {
    pool
      .query('insert into event (channel, body) values ($1, $2)', [request.params.channel, request.body])
      .then(() => response.json({}))
      .catch(next);
  })
  .listen(0, '127.0.0.1', () => process.send(`http://127.0.0.1:${server.address().port}`));
process.on('disconnect', () => process.exit());
