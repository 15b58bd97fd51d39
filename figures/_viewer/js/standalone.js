// The player on an ordinary web page. Scenes come as the text that page.py's `as_text` makes.

import { Player } from "./player.js";
import { unpack } from "./unpack.js";

async function inflated(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Add a player to `host`. It appears at the first `show`; later ones leave the camera alone. */
function mount(host, alt) {
  const player = new Player(host, alt);
  let latest = 0;
  return {
    async show(text) {
      const request = ++latest;
      const bytes = await inflated(text);
      // A large scene may finish inflating after a small one that was asked for later.
      if (request === latest) player.load(unpack(bytes));
    },
    dispose: () => player.dispose(),
  };
}

globalThis.figuresPlayer = { mount };
