import { AppShell, Box, Burger, Button, Group, Stack, Text } from '@mantine/core';
import { useDidUpdate, useNetwork } from '@mantine/hooks';
import { type ReactNode, useRef, useState } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { t } from '../language';
import { useCompany, useRights, useSession } from '../session/session';
import { Guarded } from '../ui/guarded';
import { Empty, Page } from '../ui/page';
import { Status } from '../ui/status';
import { AccountMenu, CompanyMenu } from './menus';
import { COMPANY, type Destination, INSTALLATION, OPERATORS_HOME, OPERATORS_PAGES, PAGES, WORK } from './places';
import classes from './shell.module.css';

function Links({ title, destinations }: { title?: string; destinations: Destination[] }): ReactNode {
  const [path] = useLocation();
  if (destinations.length === 0) return null;
  return (
    <Stack gap={1}>
      {title && (
        <Text size="xs" c="dimmed" px={10} py={4}>
          {title}
        </Text>
      )}
      {destinations.map(({ href, label, icon: Icon }) => (
        <Link
          key={href}
          href={href}
          className={classes.link}
          aria-current={path === href || path.startsWith(`${href}/`) ? 'page' : undefined}
        >
          <Icon />
          {label}
        </Link>
      ))}
    </Stack>
  );
}

function MemberLinks(): ReactNode {
  const rights = useRights();
  return (
    <>
      <Links destinations={WORK} />
      <Links title={t('Company', '公司管理')} destinations={COMPANY.filter(({ isFor }) => isFor?.(rights))} />
    </>
  );
}

function Pages(): ReactNode {
  const [{ operator }, company] = [useSession(), useCompany()];
  const unavailable = company?.suspended ? (
    <Page title={company.name}>
      <Empty title={t('This company is suspended', '本公司已被暂停')}>
        {t("Nothing has been removed. Ask the service's operator.", '所有数据都还在，请联系运营方。')}
      </Empty>
    </Page>
  ) : (
    <Page title={t('Not found', '页面不存在')}>
      <Empty
        title={t('There is no page at this address', '这个地址没有页面')}
        action={
          <Button component={Link} href="/">
            {t('Go to the overview', '前往概览')}
          </Button>
        }
      />
    </Page>
  );
  return (
    <Switch>
      {Object.entries({ ...(operator && OPERATORS_PAGES), ...(company?.suspended === false && PAGES) }).map(
        ([path, Content]) => (
          <Route key={path} path={path}>
            <Content />
          </Route>
        ),
      )}
      <Route>{company ? unavailable : <Redirect to={OPERATORS_HOME} replace />}</Route>
    </Switch>
  );
}

export default function Shell(): ReactNode {
  const [{ operator }, company] = [useSession(), useCompany()];
  const [path] = useLocation();
  const [isMenuOpen, setMenuOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const { online } = useNetwork();
  const isMember = company?.suspended === false;
  useDidUpdate(() => {
    setMenuOpen(false);
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <AppShell
      header={{ height: { base: 48, sm: 0 } }}
      navbar={{ width: 232, breakpoint: 'sm', collapsed: { mobile: !isMenuOpen } }}
      transitionDuration={0}
    >
      <Button className={classes.skip} onClick={() => main.current?.focus()}>
        {t('Skip to the content', '跳到正文')}
      </Button>
      <AppShell.Header hiddenFrom="sm">
        <Group h="100%" px="sm" gap="sm" wrap="nowrap">
          <Burger
            size="sm"
            opened={isMenuOpen}
            aria-expanded={isMenuOpen}
            onClick={() => setMenuOpen(!isMenuOpen)}
            aria-label={t('Menu', '菜单')}
          />
          <Text fw={600} truncate>
            {company?.name ?? 'Workmate'}
          </Text>
        </Group>
      </AppShell.Header>
      <AppShell.Navbar
        className={classes.side}
        data-closed={isMenuOpen ? undefined : ''}
        aria-label={t('Pages', '页面导航')}
      >
        <Stack flex={1} gap="md">
          <CompanyMenu />
          {isMember && <MemberLinks />}
          {operator && <Links title={t('Operator', '运营')} destinations={INSTALLATION} />}
          <Box flex={1} />
          {!online && (
            <Box px={10} component="output">
              <Status tone="warning">{t('Offline', '网络已断开')}</Status>
            </Box>
          )}
          <AccountMenu isMember={isMember} />
        </Stack>
      </AppShell.Navbar>
      <AppShell.Main ref={main} tabIndex={-1}>
        <Guarded key={path.split('/', 3).join('/')}>
          <Pages />
        </Guarded>
      </AppShell.Main>
    </AppShell>
  );
}
