import { contentOf, readElicitation } from './elicitation.js';

const form = (properties: object, required: string[] = []) =>
  readElicitation({ mode: 'form', message: 'Which?', requestedSchema: { properties, required } });

it("answers each kind of field with the schema's own value, and leaves out optional free text", () => {
  const elicitation = form({
    size: { type: 'string', enum: ['S', 'L'] },
    colour: { type: 'string', oneOf: [{ const: '#f00', title: 'Red' }] },
    extras: { type: 'array', items: { enum: ['lid', 'cup'] } },
    hurry: { type: 'boolean' },
    remark: { type: 'string' },
  });
  expect(elicitation && contentOf(elicitation, [1, 0, 1, 1])).toEqual({
    size: 'L',
    colour: '#f00',
    extras: ['cup'],
    hurry: false,
  });
});

it('cannot answer what needs free text or a web page', () => {
  expect(form({ size: { type: 'string', enum: ['S'] }, name: { type: 'string' } }, ['name'])).toBeUndefined();
  expect(readElicitation({ mode: 'url', message: 'Sign in', url: 'https://a.example' })).toBeUndefined();
});
