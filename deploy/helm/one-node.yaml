# For a cluster without ReadWriteMany storage. Sandboxes still spread over all nodes.
repositories:
  oneNode: true
