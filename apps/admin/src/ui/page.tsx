import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { t } from '../language';
import { Guarded } from './guarded';
import classes from './ui.module.css';

interface Heading {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export interface Place {
  href: string;
  label: string;
}

export function Page({ title, about, actions, parent, children }: Heading & { parent?: Place }): ReactNode {
  useDocumentTitle(`${title} · Workmate`);
  return (
    <Stack className={classes.page} gap="lg">
      <Group justify="space-between" align="flex-end">
        <Stack gap={2} flex="1 1 260px" miw={0}>
          {parent && (
            <Anchor component={Link} href={parent.href} c="dimmed" size="xs" w="fit-content">
              ← {parent.label}
            </Anchor>
          )}
          <Title>{title}</Title>
          {about && (
            <Text c="dimmed" component="div">
              {about}
            </Text>
          )}
        </Stack>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      <Guarded>{children}</Guarded>
    </Stack>
  );
}

export function Section({ title, about, actions, children }: Heading): ReactNode {
  return (
    <Stack component="section" gap="sm" mb="xs">
      <Group justify="space-between" align="flex-end">
        <Stack gap={2} flex="1 1 200px">
          <Title order={2}>{title}</Title>
          {about && <Text c="dimmed">{about}</Text>}
        </Stack>
        {actions}
      </Group>
      {children}
    </Stack>
  );
}

export function Tabs({ places, current }: { places: Place[]; current: string }): ReactNode {
  return (
    <nav className={classes.tabs} aria-label={t('Parts of this page', '本页分区')}>
      {places.map(({ href, label }) => (
        <Link key={href} href={href} aria-current={href === current ? 'page' : undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}

export function Card({ children, isTight }: { children: ReactNode; isTight?: boolean }): ReactNode {
  return (
    <Stack className={classes.card} p={isTight ? 'sm' : 'lg'} gap={isTight ? 'xs' : 'md'}>
      {children}
    </Stack>
  );
}

/** Its children, one under the other, with a line between. */
export function Lines({ children }: { children: ReactNode }): ReactNode {
  return <div className={`${classes.card} ${classes.lines}`}>{children}</div>;
}

export function Empty({
  title,
  children,
  action,
}: {
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}): ReactNode {
  return (
    <Stack className={classes.card} align="center" ta="center" gap={4} py={40} px="lg">
      <Text fw={500}>{title}</Text>
      {children && (
        <Text c="dimmed" maw={460}>
          {children}
        </Text>
      )}
      {action && <Group mt="sm">{action}</Group>}
    </Stack>
  );
}
