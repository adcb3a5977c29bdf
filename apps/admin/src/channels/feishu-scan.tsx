import { Anchor, Group, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { encode } from 'uqr';
import { answerOf, client, hasCode, isPassing, refresh, SETTLED } from '../api/client';
import { explain } from '../api/problems';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Fold } from '../ui/fold';
import { Form, given } from '../ui/form';
import { Notice, Status } from '../ui/status';
import { SERVER_ADDRESS } from './credentials-form';

interface Props {
  bot: string;
  onDone: () => void;
}

interface Registration {
  url: string;
  ticket: string;
  seconds: number;
}

function QrCode({ text }: { text: string }): ReactNode {
  const { data, size } = useMemo(() => encode(text, { border: 3 }), [text]);
  const dots = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ''))).join('');
  return (
    <svg
      role="img"
      aria-label={t('QR code', '二维码')}
      viewBox={`0 0 ${size} ${size}`}
      width={280}
      height={280}
      shapeRendering="crispEdges"
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={dots} fill="#000" />
    </svg>
  );
}

function Waiting({
  bot,
  onDone,
  registration: { url, ticket, seconds },
  restart,
}: Props & { registration: Registration; restart: () => void }): ReactNode {
  const { error } = useQuery({
    queryKey: ['registration', ticket],
    async queryFn() {
      const { channelId } = await answerOf(
        client.POST('/api/v1/bots/{bot}/feishu-registrations/finish', { params: { path: { bot } }, body: { ticket } }),
      );
      if (channelId) await refresh().then(onDone);
      return channelId;
    },
    refetchInterval: ({ state }) => !state.data && !state.error && seconds * 1000,
    refetchIntervalInBackground: true,
    retry: (failures, failure) => failures < 5 && (isPassing(failure) || hasCode(failure, 'platform_unreachable')),
    ...SETTLED,
  });
  if (error)
    return (
      <Stack align="flex-start">
        <Notice tone="bad">{explain(error)}</Notice>
        <ActionButton label={t('Start again', '重新开始')} run={restart} />
      </Stack>
    );
  return (
    <Group gap="xl">
      <QrCode text={url} />
      <Stack flex="1 1 200px" gap="xs" align="flex-start">
        <Text>
          {t(
            'Scan this with Feishu or Lark, and confirm there. The app is made for you, with the rights that it needs.',
            '用飞书或 Lark 扫码并确认，即可自动创建带有所需权限的应用。',
          )}
        </Text>
        <Anchor href={url} target="_blank" rel="noreferrer">
          {t('Open it on this device instead', '改为在本机打开')}
        </Anchor>
        <Status tone="busy">{t('Waiting for the scan', '等待扫码')}</Status>
      </Stack>
    </Group>
  );
}

export function FeishuScan({ bot, onDone }: Props): ReactNode {
  const form = useForm({ initialValues: { apiUrl: '' } });
  const [registration, setRegistration] = useState<Registration>();
  if (registration)
    return <Waiting bot={bot} onDone={onDone} registration={registration} restart={() => setRegistration(undefined)} />;
  const begin = async ({ apiUrl }: typeof form.values): Promise<void> =>
    setRegistration(
      await answerOf(
        client.POST('/api/v1/bots/{bot}/feishu-registrations', {
          params: { path: { bot } },
          body: { apiUrl: given(apiUrl) },
        }),
      ),
    );
  return (
    <Form form={form} submit={begin} label={t('Show a QR code', '显示二维码')}>
      <Text>
        {t(
          'The quickest way: scan a code, and Feishu makes the app. You need the right to create apps in your company.',
          '最快的方式：扫码后由飞书自动创建应用。你需要有在企业内创建应用的权限。',
        )}
      </Text>
      <Fold label={t('Advanced', '高级设置')}>
        <TextInput {...SERVER_ADDRESS} {...form.getInputProps('apiUrl')} />
      </Fold>
    </Form>
  );
}
