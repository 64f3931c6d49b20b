// Numbers as people read them.

export function count(number) {
  return number.toLocaleString('en-US');
}

export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
}

export function duration(millis) {
  if (millis < 999.5) {
    return `${millis.toFixed(millis < 10 ? 1 : 0)} ms`;
  }
  if (millis < 60_000) {
    return `${(millis / 1000).toFixed(millis < 10_000 ? 2 : 1)} s`;
  }
  const seconds = Math.round(millis / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function size(bytes) {
  if (bytes < 1024) {
    return bytes === 0 ? '–' : `${bytes} B`;
  }
  const unit = Math.floor(Math.log2(bytes) / 10);
  return `${(bytes / 1024 ** unit).toFixed(1)} ${'KMGTPE'[unit - 1]}B`;
}

export function timeOfDay(millis) {
  return new Date(millis).toLocaleTimeString('en-GB');
}

export function clip(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join('')}…` : text;
}
