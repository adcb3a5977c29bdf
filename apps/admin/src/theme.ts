import { createTheme, type CSSVariablesResolver } from '@mantine/core';
import { t } from './language';

const CHINESE = '"PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC"';

export const theme = createTheme({
  fontFamily: `"Inter Variable", system-ui, ${CHINESE}, sans-serif`,
  fontFamilyMonospace: `ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", ${CHINESE}, monospace`,
  primaryColor: 'brand',
  primaryShade: 6,
  defaultRadius: 6,
  respectReducedMotion: true,
  cursorType: 'pointer',
  colors: {
    brand: [
      '#f0f1fd',
      '#dfe1f9',
      '#c2c6f3',
      '#aeb3f1',
      '#9aa0ec',
      '#6e75dc',
      '#4f55c9',
      '#4449b3',
      '#383c96',
      '#2b2e73',
    ],
    dark: [
      '#e6e6e9',
      '#c4c5cb',
      '#a0a1aa',
      '#74757f',
      '#2e2f35',
      '#25262b',
      '#1b1c20',
      '#141518',
      '#0f1012',
      '#0a0a0c',
    ],
  },
  fontSizes: { xs: '0.78rem', sm: '0.875rem', md: '0.875rem', lg: '1rem', xl: '1.125rem' },
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.375rem' }, h2: { fontSize: '0.98rem' }, h3: { fontSize: '0.875rem' } },
  },
  components: {
    Button: { defaultProps: { fw: 500 } },
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    Menu: { defaultProps: { shadow: 'md', position: 'bottom-end', withInitialFocusPlaceholder: false } },
    // A stray click must not cost what was typed.
    Modal: {
      defaultProps: {
        closeOnClickOutside: false,
        closeButtonProps: { 'aria-label': t('Close', '关闭') },
        padding: 'lg',
      },
    },
    NumberInput: {
      defaultProps: { hideControls: true, allowDecimal: false, allowNegative: false, thousandSeparator: ',' },
    },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: 'right' } },
    InputWrapper: { defaultProps: { inputWrapperOrder: ['label', 'input', 'error', 'description'] } },
  },
});

/** The library's own greys and reds fall short of WCAG's contrast. */
export const variables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-text': '#1b1c20',
    '--mantine-color-dimmed': '#5f616b',
    '--mantine-color-placeholder': '#72747e',
    '--mantine-color-error': '#b42323',
    '--mantine-color-default-border': '#dcdde2',
  },
  dark: {
    '--mantine-color-dimmed': '#a0a1aa',
    '--mantine-color-placeholder': '#8d8e98',
    '--mantine-color-error': '#ff9a93',
  },
});
