import { editNodes, usePageTool } from '../editing.ts';
import { forward, inPage, read, send, setting, switchable, tidy } from '../forward.ts';
import { each, list, type Routes, refuse } from '../route.ts';
import { readWhole } from './page.ts';

/** The domains that look at a page's content or change it. */
export const documentMethods = {
  ...switchable('DOM'),
  ...each(
    'DOM',
    [
      'describeNode',
      'resolveNode',
      'requestNode',
      'getBoxModel',
      'getContentQuads',
      'getFrameOwner',
      'scrollIntoViewIfNeeded',
      'discardSearchResults',
      'hideHighlight',
    ],
    tidy,
  ),
  ...each(
    'DOM',
    [
      'getDocument',
      'getFlattenedDocument',
      'getAttributes',
      'getOuterHTML',
      'querySelector',
      'querySelectorAll',
      'requestChildNodes',
      'getNodeForLocation',
      'getNodesForSubtreeByStyle',
      'getSearchResults',
      'getTopLayerElements',
      'getElementByRelation',
      'getContainerForNode',
      'getAnchorElement',
      'getVisibleContentQuads',
      'collectClassNamesFromSubtree',
      'pushNodesByBackendIdsToFrontend',
      'pushNodeByPathToFrontend',
    ],
    read,
  ),
  'DOM.performSearch': readWhole,
  'DOM.focus': forward('act', 'edit', { quiet: true }),
  ...each(
    'DOM',
    [
      'setAttributeValue',
      'setAttributesAsText',
      'removeAttribute',
      'removeNode',
      'setNodeName',
      'setNodeValue',
      'setOuterHTML',
      'copyTo',
      'moveTo',
      'undo',
      'redo',
      'markUndoableState',
    ],
    editNodes,
  ),
  'DOM.setFileInputFiles': inPage(
    ({ params }) => ({ name: 'upload', access: 'act', target: list(params.files, 'files').join(', ') }),
    ({ agent, attachment, params: { files, ...input } }) => agent.upload(attachment.session, input, files),
  ),
  'DOM.getFileInfo': refuse("It tells where a file lies on the person's disk."),
  // With `pierce` it would hand over the functions of other worlds.
  'DOMDebugger.getEventListeners': inPage({ name: 'read', access: 'act' }, (call) =>
    send({ ...call, params: { ...call.params, pierce: false } }),
  ),

  ...switchable('DOMSnapshot'),
  'DOMSnapshot.captureSnapshot': readWhole,
  'DOMSnapshot.getSnapshot': readWhole,

  ...switchable('Accessibility'),
  ...each(
    'Accessibility',
    ['getFullAXTree', 'getPartialAXTree', 'getRootAXNode', 'getAXNodeAndAncestors', 'getChildAXNodes', 'queryAXTree'],
    read,
  ),

  // A style sheet's text is a response body, perhaps of another host, so only what applies to a node can be had.
  ...switchable('CSS'),
  ...each(
    'CSS',
    [
      'getComputedStyleForNode',
      'getInlineStylesForNode',
      'getMatchedStylesForNode',
      'getBackgroundColors',
      'getPlatformFontsForNode',
    ],
    read,
  ),
  'CSS.forcePseudoState': editNodes,

  ...switchable('Overlay'),
  ...each('Overlay', ['highlightNode', 'highlightQuad', 'highlightRect', 'hideHighlight'], tidy),
  ...switchable('Animation'),
  'Animation.getPlaybackRate': tidy,
  'Animation.setPlaybackRate': setting(),
  ...switchable('WebMCP'),
  ...each('WebMCP', ['invokeTool', 'cancelInvocation'], usePageTool),

  ...switchable('Log'),
  'Log.clear': tidy,
  ...each('Log', ['startViolationsReport', 'stopViolationsReport'], setting('violations')),
  ...switchable('Audits'),
  ...switchable('Inspector'),
  ...switchable('Performance'),
  'Performance.getMetrics': read,
  'PerformanceTimeline.enable': switchable('PerformanceTimeline')['PerformanceTimeline.enable'],
  ...each('IO', ['read', 'close', 'resolveBlob'], tidy),
} satisfies Routes;
