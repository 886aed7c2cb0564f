/** A function that runs `task` once a burst of calls has paused. A failure is dropped: the next burst tries again. */
export function debounce(task: () => unknown): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => void Promise.resolve(task()).catch(() => undefined), 80);
  };
}
