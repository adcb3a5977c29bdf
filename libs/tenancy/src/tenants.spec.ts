import { Tenants } from './tenants.js';

describe('a tenant that is removed just after it was looked up', () => {
  const db = {
    lookUp: async () => ['removed', 'kept', 'later'],
    run: (id, work) => work({ manager: { findOneBy: async () => (id === 'removed' ? null : { id }) } }),
  };
  const tenants = new Tenants({ sandbox: { kind: 'docker' } } as never, db as never, { keyOf: () => '' } as never);

  it('is left out of its page, which still leads to the next', async () => {
    expect(await tenants.list({ limit: 2 })).toEqual({ items: [{ id: 'kept' }], next: 'kept' });
  });

  it('is not found by its slug', async () => {
    expect(await tenants.findBySlug('gone')).toBeUndefined();
  });

  it('does not stop a start', async () => {
    await expect(tenants.onModuleInit()).resolves.toBeUndefined();
  });
});
