import { Button, Text, VisuallyHidden } from '@mantine/core';
import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { type CSSProperties, type ReactNode, useEffect, useState } from 'react';
import { Link } from 'wouter';
import type { List } from '../api/pages';
import { t } from '../language';
import { Loading } from './guarded';
import classes from './ui.module.css';

const ROW_PIXELS = 56;
/** The next page is asked for this far ahead. */
const ROWS_AHEAD = 60;

export interface Column<Item> {
  /** Without it, the column holds buttons. */
  title?: string;
  cell: (item: Item) => ReactNode;
  width?: string;
  /** Left out on a phone. */
  isWide?: boolean;
}

interface Props<Item> {
  label: string;
  list: List<Item>;
  columns: Column<Item>[];
  keyOf: (item: Item) => string | number;
  empty: ReactNode;
}

const template = (columns: { width?: string }[]): string =>
  columns.map(({ width = '1fr' }) => (width.endsWith('fr') ? `minmax(0, ${width})` : width)).join(' ');

/** A table of any length. Only the rows near the screen are in the document. */
export function Rows<Item>({
  label,
  list: { items, more, hasMore, retry },
  columns,
  keyOf,
  empty,
}: Props<Item>): ReactNode {
  const [body, setBody] = useState<HTMLElement | null>(null);
  const length = items?.length ?? 0;
  const scrollMargin = body ? Math.round(body.getBoundingClientRect().top + scrollY) : 0;
  const shown = useWindowVirtualizer({
    count: length,
    estimateSize: () => ROW_PIXELS,
    overscan: 12,
    scrollMargin,
  }).getVirtualItems();
  const isNearEnd = (shown.at(-1)?.index ?? 0) + ROWS_AHEAD >= length;
  useEffect(() => {
    if (isNearEnd) more?.();
  }, [isNearEnd, more]);

  if (!items) return <Loading />;
  if (length === 0) return empty;
  const widths = {
    '--columns': template(columns),
    '--phone-columns': template(columns.filter(({ isWide }) => !isWide)),
  } as CSSProperties;
  const classOf = ({ isWide }: Column<Item>): string => `${classes.cell} ${isWide ? classes.wide : ''}`;
  return (
    <>
      <div
        role="table"
        aria-label={label}
        aria-rowcount={hasMore ? -1 : length + 1}
        className={classes.card}
        style={widths}
      >
        <div role="row" aria-rowindex={1} className={`${classes.row} ${classes.head}`}>
          {columns.map((column, place) => (
            <div role="columnheader" key={place} className={classOf(column)}>
              {column.title ?? <VisuallyHidden>{t('Actions', '操作')}</VisuallyHidden>}
            </div>
          ))}
        </div>
        <div
          role="rowgroup"
          ref={setBody}
          style={{
            height: length * ROW_PIXELS,
            paddingTop: (shown[0]?.index ?? 0) * ROW_PIXELS,
            overflowAnchor: 'none',
          }}
        >
          {shown.map(({ index }) => {
            const item = items[index] as Item;
            return (
              <div role="row" key={keyOf(item)} aria-rowindex={index + 2} className={classes.row}>
                {columns.map((column, place) => (
                  <div role="cell" key={place} className={classOf(column)}>
                    {column.cell(item)}
                  </div>
                ))}
              </div>
            );
          })}
        </div>
      </div>
      {retry && (
        <Button variant="default" onClick={retry}>
          {t('The rest could not be loaded. Try again', '其余内容未能加载，点此重试')}
        </Button>
      )}
    </>
  );
}

/** A row's name. With `href`, the whole row leads there. */
export function Named({
  name,
  below,
  href,
}: {
  name: ReactNode;
  below?: ReactNode;
  href?: string | undefined;
}): ReactNode {
  return (
    <div className={classes.cell} style={{ flex: 1 }}>
      <Text fw={500} truncate>
        {href ? (
          <Link href={href} className={classes.rowLink}>
            {name}
          </Link>
        ) : (
          name
        )}
      </Text>
      {below && (
        <Text size="xs" c="dimmed" truncate>
          {below}
        </Text>
      )}
    </div>
  );
}

export const Quiet = ({ children }: { children: ReactNode }): ReactNode => (
  <Text c="dimmed" truncate>
    {children}
  </Text>
);
