// The course as a Streamlit component. Streamlit calls this again on every change of data or theme.
import { Player } from "./player.js";

const players = new WeakMap();

export default function ({ parentElement, data, setTriggerValue }) {
  const host = {
    mark: "?",
    own: data.own,
    tryOwn: (texts) => setTriggerValue("try_own", texts),
    // Only Streamlit's own button can fetch a file from the server. The page has one, out of sight.
    download: () => document.querySelector(".st-key-course-file button").click(),
  };
  if (!players.has(parentElement)) players.set(parentElement, new Player(parentElement, data.course, host));
  const player = players.get(parentElement);
  player.host = host;
  if (data.return_to && player.place.page === "overview") {
    player.write(data.return_to);
    player.arrive(data.return_to);
  } else {
    player.draw();
  }
  return () => {
    players.get(parentElement)?.remove();
    players.delete(parentElement);
  };
}
