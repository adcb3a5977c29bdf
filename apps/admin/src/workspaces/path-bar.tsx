import { Anchor, Group, Text } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Workspace } from '../api/types';
import { linkTo } from './links';

export interface At {
  workspace: Workspace;
  path: string;
}

/** The way to a path, with what can be done there beside it. */
export function PathBar({ workspace: { slug }, path, children }: At & { children?: ReactNode }): ReactNode {
  const names = [slug, ...path.split('/').filter(Boolean)];
  return (
    <Group gap="xs" mih={30}>
      <Group gap={6} flex="1 1 200px">
        {names.slice(0, -1).map((name, depth) => (
          <Fragment key={depth}>
            <Anchor component={Link} href={linkTo(slug, 'files', names.slice(1, depth + 1).join('/'))}>
              {name}
            </Anchor>
            <Text c="dimmed">/</Text>
          </Fragment>
        ))}
        <Text fw={500}>{names.at(-1)}</Text>
      </Group>
      {children}
    </Group>
  );
}
