// Each frame is a file, numbered by its sliders' stops. None is fetched until a slider is touched.

document.addEventListener("DOMContentLoaded", () => {
  for (const chart of document.querySelectorAll(".sliders")) {
    const sliders = [...chart.querySelectorAll("input")];
    const panels = chart.querySelector(".panels");
    const status = chart.querySelector("[role=status]");
    const titles = JSON.parse(chart.dataset.titles);
    const fetched = new Map();

    const frameAt = (moved, by) =>
      sliders.reduce((frame, slider) => {
        const stop = Math.max(0, Math.min(slider.max, slider.valueAsNumber + (slider === moved) * by));
        return frame * (Number(slider.max) + 1) + stop;
      }, 0);

    const load = (frame) => {
      if (titles[frame] === null) return Promise.resolve("No chart for these values. Move a slider back.");
      if (!fetched.has(frame)) {
        const image = newElement("img", { src: `${chart.dataset.frames}${frame}.png` });
        const failed = () => {
          fetched.delete(frame);
          return "This picture did not load. Check your connection, and move the slider again.";
        };
        fetched.set(frame, image.decode().then(() => image, failed));
      }
      return fetched.get(frame);
    };
    const loadNeighbours = (slider) => [-1, 1].forEach((by) => load(frameAt(slider, by)));

    for (const slider of sliders) {
      for (const touch of ["focus", "pointerdown"]) {
        slider.addEventListener(touch, () => loadNeighbours(slider));
      }
      slider.addEventListener("input", async () => {
        const value = JSON.parse(slider.dataset.stops)[slider.value];
        slider.setAttribute("aria-valuetext", value);
        slider.nextElementSibling.textContent = value;
        const frame = frameAt(slider, 0);
        const loading = load(frame);
        loadNeighbours(slider);
        panels.classList.add("stale");
        const image = await loading;
        if (frame !== frameAt(slider, 0)) return;
        status.textContent = typeof image === "string" ? image : titles[frame];
        if (typeof image === "string") return;
        chart.classList.toggle("moved", sliders.some((each) => each.value !== each.defaultValue));
        for (const panel of panels.children) panel.src = image.src;
        panels.href = image.src;
        panels.classList.remove("stale");
      });
    }
  }
});
