// Streamlit adds a history entry for every change of a setting. Replacing the entry instead lets Back go back a page.
if (!window.replacesSettings) {
  window.replacesSettings = true;
  const push = history.pushState;
  history.pushState = (state, title, url) => {
    const isSamePage = new URL(url ?? "", location.href).pathname === location.pathname;
    (isSamePage ? history.replaceState : push).call(history, state, title, url);
  };
}
