import { type EntityManager, type EntityTarget, type FindOptionsOrder, type FindOptionsWhere, MoreThan } from 'typeorm';

export interface PageRequest {
  after?: string | undefined;
  limit: number;
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

/** `rows` were fetched with one more than the limit, to learn whether a next page exists. */
export function pageOf<Row extends { id: string }>(rows: Row[], limit: number): Page<Row> {
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}

export function mapPage<From, To>(page: Page<From>, convert: (item: From) => To): Page<To> {
  return { items: page.items.map(convert), next: page.next };
}

/** Ids are UUIDv7, so their order is the order of creation. */
export async function findPage<Row extends { id: string }>(
  manager: EntityManager,
  entity: EntityTarget<Row>,
  { after, limit }: PageRequest,
  filters: FindOptionsWhere<Row>[] = [{}],
): Promise<Page<Row>> {
  const where = filters.map((filter) => (after ? { ...filter, id: MoreThan(after) } : filter));
  const order = { id: 'ASC' } as FindOptionsOrder<Row>;
  return pageOf(await manager.find(entity, { where, order, take: limit + 1 }), limit);
}
