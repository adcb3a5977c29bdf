import { Chip, Group } from '@mantine/core';
import { type ReactNode, useId } from 'react';

interface Props<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

/** One of a few, side by side. */
export function Chips<Value extends string>({ label, options, value, onChange }: Props<Value>): ReactNode {
  const name = useId();
  return (
    <Group gap={6} role="radiogroup" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <Chip
          key={option}
          type="radio"
          name={name}
          radius="sm"
          checked={option === value}
          onChange={() => onChange(option)}
        >
          {options[option]}
        </Chip>
      ))}
    </Group>
  );
}
