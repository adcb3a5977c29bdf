import { Group, Radio, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Question, Turn } from '../api/types';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Card } from '../ui/page';
import { ApprovalCard } from './approval-card';
import { type Say, useStanding } from './standing';

function Choice({ question: { groups }, say }: { question: Question; say: Say }): ReactNode {
  const [markers, setMarkers] = useState(groups.map(() => ''));
  return (
    <>
      {groups.map(({ title, options }, group) => (
        <Radio.Group
          key={group}
          label={title || t('Pick one', '请选择')}
          value={markers[group]}
          onChange={(marker) => setMarkers(markers.with(group, marker))}
        >
          <Stack gap={8} mt={4}>
            {options.map(({ marker, label }) => (
              <Radio key={marker} value={marker} label={`${marker}. ${label}`} />
            ))}
          </Stack>
        </Radio.Group>
      ))}
      <Group>
        <ActionButton
          variant="filled"
          disabled={markers.includes('')}
          label={t('Choose', '确定')}
          run={() => say(`/pick ${markers.join(' ')}`)}
        />
      </Group>
    </>
  );
}

/** A choice is answered in words, so only where the reader can say something. */
export function Questions({
  turn,
  questions,
  say,
}: {
  turn: Turn;
  questions: Question[];
  say: Say | undefined;
}): ReactNode {
  const { isRequester, maintains } = useStanding(turn);
  return questions.map((question) =>
    question.kind === 'choice' ? (
      say && (
        <Card key={question.id} isTight>
          <Choice question={question} say={say} />
        </Card>
      )
    ) : (
      <Card key={question.id} isTight>
        <ApprovalCard approval={question} mayAnswer={maintains || (isRequester && question.kind === 'permission')} />
      </Card>
    ),
  );
}
