// Streamlit sends a component's script with every rerun, so this one only names a file that the browser keeps.

const loading = import(new URL("PANEL_ADDRESS", location.href));

export default function (component) {
  component.parentElement.ariaBusy = "true";
  const mounted = loading.then((panel) => {
    component.parentElement.ariaBusy = null;
    return panel.default(component);
  });
  // Streamlit cleans up after a call that new data overtook, even once the next call has taken the panel over.
  component.parentElement.latestCall = component;
  return () => mounted.then((remove) => component.parentElement.latestCall === component && remove());
}
