import { Menu, Text, UnstyledButton, useMantineColorScheme } from '@mantine/core';
import { Check, ChevronsUpDown, CircleUser, Languages, LogOut, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { switchLanguage, t } from '../language';
import logo from '../logo.svg';
import { enter } from '../session/realm';
import { signOut, useCompany, useMe, useSession } from '../session/session';
import { useWork } from '../ui/actions';
import classes from './shell.module.css';

const SCHEMES = [
  ['auto', t('As the system', '跟随系统')],
  ['light', t('Light', '浅色')],
  ['dark', t('Dark', '深色')],
] as const;

export function CompanyMenu(): ReactNode {
  const [{ companies }, current] = [useSession(), useCompany()];
  return (
    <Menu position="bottom-start" width={240}>
      <Menu.Target>
        <UnstyledButton className={classes.link} h={40}>
          <img src={logo} alt="" width={20} height={20} />
          <Text fw={600} c="var(--mantine-color-text)" flex={1} truncate>
            {current?.name ?? 'Workmate'}
          </Text>
          <ChevronsUpDown />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        {companies.map(({ id, name }) => (
          <Menu.Item key={id} rightSection={id === current?.id && <Check />} onClick={() => enter(id)}>
            {name}
          </Menu.Item>
        ))}
        <Menu.Item component={Link} href="/sign-in" leftSection={<Plus />}>
          {t('Sign in to another company', '登录其他公司')}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

const OwnName = (): ReactNode => useMe().name;

export function AccountMenu({ isMember }: { isMember: boolean }): ReactNode {
  const { operator } = useSession();
  const { colorScheme, setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const { follow } = useWork();
  return (
    <Menu position="top-start" width={212}>
      <Menu.Target>
        <UnstyledButton className={classes.link}>
          <CircleUser />
          <Text inherit truncate>
            {isMember ? <OwnName /> : (operator?.name ?? t('Account', '账号'))}
          </Text>
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        {isMember && (
          <Menu.Item component={Link} href="/account" leftSection={<CircleUser />}>
            {t('Account and tokens', '账号与令牌')}
          </Menu.Item>
        )}
        <Menu.Item leftSection={<Languages />} lang={t('zh-CN', 'en')} onClick={switchLanguage}>
          {t('中文', 'English')}
        </Menu.Item>
        <Menu.Divider />
        {SCHEMES.map(([scheme, label]) => (
          <Menu.Item
            key={scheme}
            rightSection={scheme === colorScheme && <Check />}
            onClick={() => setColorScheme(scheme)}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item leftSection={<LogOut />} onClick={() => follow(signOut())}>
          {t('Sign out', '退出登录')}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
