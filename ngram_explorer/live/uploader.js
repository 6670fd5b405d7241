// Sends files to Python's route in one request: a line that lists them, then their bytes.

function upload(files, { role, limit }) {
  const post = window.livePost;
  const sizes = files.map(({ name, size }) => [name, size]);
  if (files.reduce((sum, { size }) => sum + size, 0) > limit) return post.send({ unsent: sizes });
  const request = new XMLHttpRequest();
  request.open("POST", "live/upload");
  request.setRequestHeader("X-Upload", "1");
  request.upload.onprogress = ({ loaded, total }) => {
    post.say(`Uploading… ${Math.floor((100 * loaded) / total)}%`, { stays: true });
  };
  request.onloadend = () => {
    if (request.status === 200) {
      post.say("Reading…", { stays: true });
      post.send({ upload: request.responseText, role }, () => post.say(""));
    } else if (request.status === 413) {
      post.say("The server refused the upload as too large. Nothing was changed.", { isError: true });
    } else {
      post.say("The upload was cut off before it arrived. Nothing was changed. Try again.", { isError: true });
    }
  };
  post.say("Uploading…", { stays: true });
  request.send(new Blob([`${JSON.stringify(sizes)}\n`, ...files]));
}

export default function ({ parentElement, data }) {
  const input = parentElement.querySelector("input");
  parentElement.querySelector("b").textContent = input.ariaLabel = data.label;
  parentElement.querySelector("small").textContent = data.note;
  input.onchange = () => {
    if (input.files.length) upload([...input.files], data);
    input.value = "";
  };
}
