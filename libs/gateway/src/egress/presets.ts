import { z } from 'zod';

export const PresetName = z.enum(['npm', 'pypi', 'crates', 'go', 'maven', 'rubygems', 'conda', 'npmmirror', 'github']);
export type PresetName = z.infer<typeof PresetName>;

/** A bot stores a preset's name, so a registry that moves is mended here for everyone. */
export const HOST_PRESETS: Record<PresetName, { title: string; hosts: string[] }> = {
  npm: { title: 'npm', hosts: ['registry.npmjs.org', 'registry.yarnpkg.com'] },
  pypi: { title: 'PyPI', hosts: ['pypi.org', 'files.pythonhosted.org'] },
  crates: { title: 'crates.io', hosts: ['crates.io', 'index.crates.io', 'static.crates.io'] },
  go: { title: 'Go', hosts: ['proxy.golang.org', 'sum.golang.org'] },
  maven: { title: 'Maven Central', hosts: ['repo.maven.apache.org', 'repo1.maven.org'] },
  rubygems: { title: 'RubyGems', hosts: ['rubygems.org', 'index.rubygems.org'] },
  conda: { title: 'conda-forge', hosts: ['conda.anaconda.org'] },
  npmmirror: { title: 'npmmirror', hosts: ['registry.npmmirror.com', 'cdn.npmmirror.com'] },
  github: {
    title: 'GitHub',
    hosts: [
      'github.com',
      'codeload.github.com',
      'raw.githubusercontent.com',
      'objects.githubusercontent.com',
      'release-assets.githubusercontent.com',
    ],
  },
};
