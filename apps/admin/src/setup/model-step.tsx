import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useOffered } from '../api/pages';
import { t } from '../language';
import { OfferedModels } from '../providers/model-lines';
import { ProviderForm } from '../providers/provider-form';
import { Card, Section } from '../ui/page';

export default function ModelStep({ next }: { next: () => void }): ReactNode {
  const form = (
    <Card>
      <ProviderForm onDone={next} />
    </Card>
  );
  if (useOffered().length === 0) return form;
  return (
    <>
      <OfferedModels />
      <Group>
        <Button onClick={next}>{t('Use these', '使用这些模型')}</Button>
      </Group>
      <Section title={t('Or bring your own key', '或使用自己的密钥')}>{form}</Section>
    </>
  );
}
