import { createHash } from 'node:crypto';
import { ms, note, percentile, reportTime, timed } from './report.js';
import { Stage } from './stage.js';

const MESSAGES = 100_000;
const QUERIES = 300;
const WARM_UP = 20;
const VOCABULARY = 20_000;
const PEOPLE = ['Lin', 'Wang', 'Zhao', 'Robin Ash', 'Mara Birch', '小李', '小陈', '小周'];

const chance = (key: string) => createHash('md5').update(key).digest().readUInt32BE() / 2 ** 32;

/** By Zipf's law, so that the commonest word is in more than half of its language's messages. */
function word(key: string, isChinese: boolean) {
  const rank = Math.floor(VOCABULARY ** chance(key));
  if (isChinese)
    return String.fromCharCode(0x4e00 + (rank % 1500), 0x4e00 + ((rank * 7 + Math.floor(rank / 1500)) % 2500));
  return `k${Array.from(rank.toString(20), (digit) => 'bcdfghjklmnpqrtvwxzo'[parseInt(digit, 20)]).join('')}x`;
}

const sentence = (key: string, words: number, isChinese: boolean) =>
  Array.from({ length: words }, (_, place) => word(`${key} ${place}`, isChinese)).join(isChinese ? '' : ' ');

/** A year of talk in one room, half of it Chinese. The baseline is PostgreSQL's own `ts_rank` over stored vectors, with no index, as under row-level security. */
export async function measureSearch() {
  await using stage = await Stage.open('bubblewrap');
  const company = await stage.company();
  const bot = await company.lightBot();
  await company.send(bot, 'Hello', { kind: 'group', room: 'talk' });
  const texts = Array.from({ length: MESSAGES - 1 }, (_, index) =>
    sentence(`m${index}`, 3 + 20 * chance(`n${index}`), index % 2 === 0),
  );
  await company.sql(
    `insert into message (tenant_id, id, conversation_id, kind, author_key, author_name, text, extras, sent_at)
     select $1, gen_random_uuid(), (select id from conversation where tenant_id = $1), 'observe', 'x', ($3::text[])[1 + n % 8], text, '{}',
       now() - interval '1 year' * (1 - n::float8 / ${MESSAGES})
     from unnest($2::text[]) with ordinality as said (text, n)`,
    [company.id, texts, PEOPLE],
  );
  let answered = 0;
  const search = (query: string) =>
    timed(async () => {
      const { items } = await company.get(`/bots/${bot}/search?room=talk&q=${encodeURIComponent(query)}`);
      answered += Math.sign(items.length);
    });
  const indexing = await search('hello');
  await company.sql(`create table baseline as select id, to_tsvector('english', text) as terms from message`, []);

  const [ours, bare] = [[] as number[], [] as number[]];
  for (let round = 0; round < WARM_UP + QUERIES; round++) {
    const words = sentence(`q${round}`, 1 + 7 * chance(`w${round}`), round % 2 === 0);
    ours.push(await search([words, round % 5 ? '' : PEOPLE[round % 8], round % 7 ? '' : 'in March'].join(' ')));
    const sql = `select id from baseline, to_tsquery('english', $1) as query where terms @@ query order by ts_rank(terms, query) desc limit 10`;
    bare.push(await timed(() => company.sql(sql, [words.replaceAll(' ', '|')])));
  }
  if (answered < 0.9 * ours.length) throw new Error(`Only ${answered} of ${ours.length} searches found anything.`);
  const p95 = (times: number[]) => percentile(times.slice(WARM_UP), 0.95);
  reportTime(`search of ${MESSAGES} messages: p95`, p95(ours), p95(bare), 100);
  note('indexing them all at once', ms(indexing));
}
