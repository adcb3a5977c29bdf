import { MultiSelect, type MultiSelectProps } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { t } from '../language';

/** As many ids as fit an address. */
const NAMED = 150;

/** Searches on the server, as a company can have more members than a list can hold. */
export function MemberPicker({ value = [], ...props }: MultiSelectProps): ReactNode {
  const [typed, setTyped] = useState('');
  const [q] = useDebouncedValue(typed, 200);
  const found =
    api.useQuery(
      'get',
      '/api/v1/members',
      { params: { query: { q, limit: 20 } } },
      { placeholderData: keepPreviousData },
    ).data?.items ?? [];
  const query = { ids: value.slice(-NAMED).join(','), limit: NAMED };
  const chosen =
    api.useQuery(
      'get',
      '/api/v1/members',
      { params: { query } },
      { placeholderData: keepPreviousData, enabled: value.length > 0 },
    ).data?.items ?? [];
  const labels = new Map([
    ...value.map((id): [string, string] => [id, id.slice(-6)]),
    ...[...chosen, ...found].map(({ id, name, email }): [string, string] => [id, email ? `${name} (${email})` : name]),
  ]);
  return (
    <MultiSelect
      searchable
      hidePickedOptions
      placeholder={t('Search members', '搜索成员')}
      nothingFoundMessage={t('Nobody by that name', '没有匹配的成员')}
      searchValue={typed}
      onSearchChange={setTyped}
      data={Array.from(labels, ([id, label]) => ({ value: id, label }))}
      value={value}
      {...props}
    />
  );
}
