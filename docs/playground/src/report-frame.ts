import { defineComponent, h, onBeforeUnmount, shallowRef, watch } from "vue";

interface Props {
  readonly html: string;
  /** Takes the report's finding, to show it where the report is out of sight. */
  readonly onFinding: (text: string) => void;
}

/** The HTML report itself, in a frame as tall as it is. No script can run there, whatever the data's names. */
export const ReportFrame = defineComponent(
  (props: Props) => {
    const inner = shallowRef<HTMLElement>();
    const height = shallowRef(0);
    const measure = (): void => {
      height.value = Math.ceil(inner.value?.getBoundingClientRect().height ?? 0);
    };
    let observer: ResizeObserver | undefined;
    const onLoad = (event: Event): void => {
      const frame = event.target as HTMLIFrameElement;
      inner.value = frame.contentDocument?.documentElement;
      observer?.disconnect();
      // Its height follows its width.
      observer = new ResizeObserver(() => requestAnimationFrame(measure));
      observer.observe(frame);
    };
    onBeforeUnmount(() => observer?.disconnect());

    // Written in place: loading each report as a page would flicker, and add to what Back goes through.
    watch([inner, () => props.html], ([root, html]) => {
      if (!root) return;
      Object.assign(root, { innerHTML: html, lang: "en" }).style.overflow = "hidden";
      measure();
      props.onFinding(root.querySelector(".verdict")?.textContent ?? "");
    });

    return () =>
      h("iframe", {
        title: "Report",
        sandbox: "allow-same-origin",
        srcdoc: "<!doctype html>",
        style: { height: `${height.value}px` },
        onLoad,
      });
  },
  { props: ["html", "onFinding"] },
);
