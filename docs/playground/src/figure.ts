import type { Reportable } from "@redeal/report";
import { type PlotOptions, plotSvg } from "@redeal/report/plots";
import { defineComponent, h, onBeforeUnmount, onMounted, ref } from "vue";

interface Props {
  /** It is drawn again only when this is another object, or the width changes. */
  readonly plot: { readonly result: Reportable; readonly options: PlotOptions };
  readonly alt: string;
}

const [NARROWEST, WIDEST] = [280, 1200];

/** A plot as wide as its place. It is an image, so nothing in it can run or load, whatever the data's names. */
export const Figure = defineComponent(
  (props: Props) => {
    const place = ref<HTMLElement>();
    const width = ref(0);
    let observer: ResizeObserver | undefined;
    onMounted(() => {
      observer = new ResizeObserver(([{ contentRect }]) => {
        width.value = Math.min(WIDEST, Math.max(NARROWEST, Math.floor(contentRect.width)));
      });
      observer.observe(place.value as HTMLElement);
    });
    onBeforeUnmount(() => observer?.disconnect());

    return () => {
      const svg = width.value > 0 && plotSvg(props.plot.result, { ...props.plot.options, width: width.value });
      const src = svg && `data:image/svg+xml,${encodeURIComponent(svg)}`;
      return h("figure", { ref: place }, [src && h("img", { src, alt: props.alt })]);
    };
  },
  { props: ["plot", "alt"] },
);
