import { readContent } from './content.js';

const read = (type: string, content: unknown) => readContent(type, JSON.stringify(content), 'om_1');

const POST = {
  title: '周报',
  content: [
    [
      { tag: 'at', user_id: '@_user_1' },
      { tag: 'text', text: ' 见 ' },
      { tag: 'a', text: '表格', href: 'https://a.example' },
    ],
    [{ tag: 'img', image_key: 'img_1' }],
    [{ tag: 'code_block', language: 'SQL', text: 'select 1' }],
  ],
};

it.each([POST, { zh_cn: POST }])('reads rich text, with or without a language around it', (post) => {
  expect(read('post', post)).toEqual({
    text: '周报\n@_user_1 见 [表格](https://a.example)\n[image]\n```sql\nselect 1\n```',
    files: [{ name: 'image', source: expect.stringContaining('img_1') }],
  });
});

it('reads the words of a card of either schema', () => {
  const text = { tag: 'lark_md', content: '**低**' };
  expect(read('interactive', { header: { title: { content: '警报' } }, elements: [{ tag: 'div', text }] }).text).toBe(
    '警报\n**低**',
  );
  expect(
    read('interactive', { body: { elements: [{ tag: 'column_set', columns: [{ elements: [text] }] }] } }).text,
  ).toBe('**低**');
});

it.each([
  ['sticker', '{"file_key":"k"}'],
  ['constructor', '{}'],
  ['text', 'not JSON'],
  ['post', '{"content":[[null,{"tag":7}]]}'],
  ['post', `{"content":${'['.repeat(1000)}${']'.repeat(1000)}}`],
])('calls a %s unreadable where it finds no words', (type, json) => {
  expect(readContent(type, json, 'om_1').unreadable).toBe(type);
});

it('reads the files that come with a caption, and names a folder', () => {
  const files = [
    { file_key: 'f1', file_name: 'a.csv' },
    { file_key: 'f2', file_name: 'old', is_folder: true },
  ];
  expect(read('post', { content: [[]], files })).toEqual({
    text: '[a.csv]\n[folder old, unreadable]',
    files: [{ name: 'a.csv', source: expect.stringContaining('f1') }],
  });
});

it('reads a card in several languages in the first, with where its buttons lead', () => {
  const button = { tag: 'button', text: { content: '查看' }, url: 'https://a.example' };
  expect(read('interactive', { i18n_elements: { zh_cn: [button], en_us: [] } }).text).toBe('查看 https://a.example');
});
