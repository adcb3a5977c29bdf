import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import cjkFriendly from 'remark-cjk-friendly';
import gfm from 'remark-gfm';
import { t } from '../language';
import { Code } from './code';
import classes from './ui.module.css';

const Outside = ({ href, children }: { href: string | undefined; children: ReactNode }): ReactNode =>
  href && /^(https?|mailto):/i.test(href) ? (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    children
  );

export const WideTable = ({ children }: { children?: ReactNode }): ReactNode => (
  <div className={`${classes.prose} ${classes.scrolls}`} tabIndex={0}>
    <table>{children}</table>
  </div>
);

const COMPONENTS: Components = {
  a: ({ href, children }) => <Outside href={href}>{children}</Outside>,
  // Loading a picture would tell its server who reads this, and could carry text out in its address.
  img: ({ src, alt }) => <Outside href={src}>{alt || t('Image', '图片')}</Outside>,
  pre: ({ children }) => <Code>{children}</Code>,
  table: WideTable,
  input: ({ checked }) => (checked ? '☑' : '☐'),
};

const PLUGINS = [gfm, cjkFriendly];

/** HTML in it is shown as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className={classes.prose}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
