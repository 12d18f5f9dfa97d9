for (const device of JSON.parse(document.getElementById("data").textContent).devices) {
  const line = document.createElement("p");
  line.textContent = `${device.device.name}: gate ${device.gate.verdict}. ${device.gate.reason}`;
  document.getElementById("view").append(line);
}
