import '@fontsource-variable/inter/wght.css';
import '@mantine/core/styles.css';
import './styles.css';
import { MantineProvider } from '@mantine/core';
import { QueryClientProvider } from '@tanstack/react-query';
import { setNonce } from 'get-nonce';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queries } from './api/client';
import { App } from './app';
import { t } from './language';
import { theme, variables } from './theme';
import { Guarded } from './ui/guarded';
import { Toasts } from './ui/toasts';

// The content security policy lets in only those styles that carry it.
const nonce = document.querySelector<HTMLElement>('meta[property="csp-nonce"]')?.nonce ?? '';
setNonce(nonce);
document.documentElement.lang = t('en', 'zh-CN');

createRoot(document.querySelector('#root') as HTMLElement).render(
  <StrictMode>
    <MantineProvider
      theme={theme}
      cssVariablesResolver={variables}
      defaultColorScheme="auto"
      getStyleNonce={() => nonce}
    >
      <QueryClientProvider client={queries}>
        <Guarded>
          <App />
        </Guarded>
        <Toasts />
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
