import { Box, Button, Group } from '@mantine/core';
import { lazy, type ReactNode } from 'react';
import { Link, Redirect, useLocation, useParams } from 'wouter';
import { useBots } from '../api/pages';
import { CompanyForm } from '../company/company-form';
import { t } from '../language';
import { useRights } from '../session/session';
import { Guarded } from '../ui/guarded';
import { Card, Empty, Page, Section, Tabs } from '../ui/page';
import { type Step, useSteps } from './steps';

// Together they would be too much script for a first load.
const ModelStep = lazy(() => import('./model-step'));
const NewBot = lazy(async () => ({ default: (await import('../bots/new-bot')).NewBot }));
const Budget = lazy(async () => ({ default: (await import('../billing/budget-forms')).CompanyBudgetForm }));
const Chat = lazy(async () => ({ default: (await import('../chat/chat')).Chat }));
const Channels = lazy(async () => ({ default: (await import('../channels/channels')).Channels }));

const ABOUT: Record<Step['name'], string> = {
  company: t('Check the name and the time zone.', '确认公司名称和时区。'),
  model: t('Bots think with a model at a provider.', '机器人需要借助模型服务来思考。'),
  bot: t(
    'Give it a name, and say what it is for. All of it can be changed later.',
    '起个名字，说明它的职责。之后都可以修改。',
  ),
  budget: t(
    'Bots stop before they would spend more than this, and you are warned at 80%.',
    '机器人会在超出预算之前暂停，用到 80% 时你会收到提醒。',
  ),
  chat: t('Ask it something, to see it work.', '问它点什么，看看它如何工作。'),
  channel: t('Bring it to where your colleagues already talk.', '把它带到同事们日常交流的地方。'),
};

function Content({ step, next }: { step: Step['name']; next: () => void }): ReactNode {
  const [bot] = useBots();
  if (step === 'company')
    return (
      <Card>
        <CompanyForm onDone={next} />
      </Card>
    );
  if (step === 'model') return <ModelStep next={next} />;
  if (step === 'budget')
    return (
      <Card>
        <Budget onDone={next} />
      </Card>
    );
  if (step === 'bot')
    return (
      <Card>
        <NewBot onDone={next} />
      </Card>
    );
  if (!bot)
    return (
      <Empty
        title={t('This step needs a bot', '这一步需要先有机器人')}
        action={
          <Button component={Link} href="/setup">
            {t('Go back', '返回')}
          </Button>
        }
      />
    );
  const isChat = step === 'chat';
  return (
    <>
      {isChat ? (
        <Box h="min(52vh, 480px)" mih={300} bd="1px solid var(--line)" bdrs={8}>
          <Chat bot={bot} />
        </Box>
      ) : (
        <Channels bot={bot} />
      )}
      <Group justify="flex-end">
        <Button variant={isChat ? 'filled' : 'default'} onClick={next}>
          {isChat ? t('Continue', '继续') : t('Finish', '完成')}
        </Button>
      </Group>
    </>
  );
}

function Wizard(): ReactNode {
  const [steps, { step: wanted }, [, navigate]] = [useSteps(), useParams(), useLocation()];
  const step = steps.find(({ name }) => name === wanted);
  if (!step) return <Redirect to={`/setup/${steps.find(({ isDone }) => !isDone)?.name ?? 'channel'}`} replace />;
  const following = steps[steps.indexOf(step) + 1];
  return (
    <>
      <Tabs
        current={`/setup/${step.name}`}
        places={steps.map(({ name, label, isDone }, place) => ({
          href: `/setup/${name}`,
          label: `${isDone ? '✓' : `${place + 1}.`} ${label}`,
        }))}
      />
      <Section title={step.label} about={ABOUT[step.name]}>
        <Guarded key={step.name}>
          <Content step={step.name} next={() => navigate(following ? `/setup/${following.name}` : '/')} />
        </Guarded>
      </Section>
    </>
  );
}

export default function SetupPage(): ReactNode {
  if (!useRights().can('create', 'Bot')) return <Redirect to="/" replace />;
  return (
    <Page
      title={t('Set up Workmate', '初始设置')}
      about={t(
        'You can leave at any step, and go on later from the overview.',
        '任何一步都可以离开，稍后从概览页继续。',
      )}
    >
      <Wizard />
    </Page>
  );
}
