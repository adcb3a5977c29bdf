import type { WireApiName } from '#libs/models';
import type { Launch } from '#libs/runner-protocol';

/** What a runtime is told about where it runs. Paths are as seen from inside the sandbox. */
export interface LaunchContext {
  /** Ends in `/v1`. */
  gatewayUrl: string;
  token: string;
  model: { id: string; api: WireApiName; contextTokens: number; maxOutputTokens: number; images?: boolean | undefined };
  /** The read-only copy of `AGENTS.md`, `skills/` and `tools/`. */
  approvedFolder: string;
  homeFolder: string;
  attachmentsFolder: string;
  runtimesFolder: string;
}

/** All that Workmate knows about one kind of agent. */
export interface Runtime {
  name: string;
  apis: readonly WireApiName[];
  /** Paths that are kept out of the checkout, because the runtime would load code from them. */
  hidden: string[];
  /** It passes images in a prompt on to the model. */
  takesImages: boolean;
  launch(context: LaunchContext): Launch;
  /** The value of ACP's `model` option, for a runtime whose resumed sessions keep the model that they had. */
  modelOption?(modelId: string): string;
}
