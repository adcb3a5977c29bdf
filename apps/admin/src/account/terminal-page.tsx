import { Group, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { answerOf, client } from '../api/client';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Code, Copyable } from '../ui/code';
import { Card, Page } from '../ui/page';

export default function TerminalPage(): ReactNode {
  const [link, setLink] = useState<string>();
  const getLink = async (): Promise<void> => setLink((await answerOf(client.POST('/api/v1/me/sign-in-links'))).url);
  return (
    <Page title={t('Sign in a terminal', '在终端中登录')}>
      <Card>
        <Text>{t('This command asks you for a link:', '运行以下命令，它会向你索要一个链接：')}</Text>
        <Code isWhole>workmate login {location.origin}</Code>
        {link ? (
          <Copyable
            label={t('Link', '链接')}
            value={link}
            about={t(
              'It works once, for 10 minutes. Whoever has it can act as you, so paste it only into your own terminal.',
              '10 分钟内有效，仅可使用一次。持有它的人可以用你的身份行事，请只粘贴到你自己的终端。',
            )}
          />
        ) : (
          <Group>
            <ActionButton variant="filled" size="sm" label={t('Get a link', '获取链接')} run={getLink} />
          </Group>
        )}
      </Card>
    </Page>
  );
}
