import { Image } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';

/** In an `img` nothing runs. As a data: address, an SVG that is opened by itself has no origin to act in either. */
export function Picture({ name, content, maxHeight }: { name: string; content: Blob; maxHeight: number }): ReactNode {
  const [source, setSource] = useState<string>();
  useEffect(() => {
    const reader = new FileReader();
    reader.addEventListener('load', () => setSource(reader.result as string));
    // A browser tells the other kinds apart by their bytes.
    reader.readAsDataURL(new Blob([content], { type: /\.svg$/i.test(name) ? 'image/svg+xml' : 'image/png' }));
    return () => reader.abort();
  }, [name, content]);
  return (
    source && <Image src={source} alt={name} w="fit-content" maw="100%" mah={maxHeight} fit="contain" radius="sm" />
  );
}
