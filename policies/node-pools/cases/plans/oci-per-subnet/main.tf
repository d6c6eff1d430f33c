resource "oci_containerengine_node_pool" "reverted" {
  name                = "reverted"
  cluster_id          = "c1"
  compartment_id      = "p1"
  node_shape          = "VM.Standard.E4.Flex"
  subnet_ids          = ["s1", "s2"]
  quantity_per_subnet = 1
}

resource "oci_containerengine_node_pool" "moved" {
  name                = "moved"
  cluster_id          = "c1"
  compartment_id      = "p1"
  node_shape          = "VM.Standard.E4.Flex"
  subnet_ids          = ["s1", "s2"]
  quantity_per_subnet = 2

  lifecycle {
    create_before_destroy = true
  }
}
