// The course as a Streamlit component. Streamlit calls this again on every change of data or theme.
import { Player } from "./player.js";
import { solverOf } from "./solutions.js";

const players = new WeakMap();

export default function ({ parentElement, data, setTriggerValue }) {
  const host = {
    mark: "?",
    own: data.own,
    tryOwn(texts) {
      players.get(parentElement).park();
      setTriggerValue("try_own", texts);
    },
    solve: solverOf(data.solutions),
    // Only Streamlit's own buttons can fetch a file from the server. The page has them, out of sight.
    download: () => document.querySelector(".st-key-get-course button").click(),
    downloadForStudents: () => document.querySelector(".st-key-get-course-students button").click(),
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
