export { maskEventStream } from './event-stream.js';
export { Mask, MASKED } from './mask.js';
export { keepOutOfLogs, maskLogLine } from './process-log.js';
