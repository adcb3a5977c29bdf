import { TagsInput, type TagsInputProps } from '@mantine/core';
import { type ReactNode, useState } from 'react';

type Props = Omit<TagsInputProps, 'splitChars'> & { separators: RegExp };

/** Mantine splits at a key, and an input method writes "，" without one. So this splits the text. */
export function WordsInput({ separators, value = [], onChange, ...props }: Props): ReactNode {
  const [unfinished, setUnfinished] = useState('');
  function change(texts: string[]): void {
    const words = texts.flatMap((text) => text.split(separators)).map((word) => word.trim());
    onChange?.([...new Set(words.filter(Boolean))]);
  }
  function type(text: string): void {
    const parts = text.split(separators);
    setUnfinished(parts.pop() ?? '');
    // Also with no word finished: a complaint that went only on leaving the field would move the button from under the click.
    if (parts.length > 0 || (text && props.error)) change([...value, ...parts]);
  }
  return <TagsInput {...props} value={value} onChange={change} searchValue={unfinished} onSearchChange={type} />;
}
