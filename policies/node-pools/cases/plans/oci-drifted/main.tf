resource "oci_containerengine_node_pool" "reverted" {
  name           = "reverted"
  cluster_id     = "ocid1.cluster.oc1..a"
  compartment_id = "ocid1.compartment.oc1..a"
  node_shape     = "VM.Standard.E4.Flex"

  node_config_details {
    size = 2

    placement_configs {
      availability_domain = "AD-1"
      subnet_id           = "ocid1.subnet.oc1..a"
    }
  }
}

resource "oci_containerengine_node_pool" "chased" {
  name           = "chased"
  cluster_id     = "ocid1.cluster.oc1..a"
  compartment_id = "ocid1.compartment.oc1..a"
  node_shape     = "VM.Standard.E4.Flex"

  node_config_details {
    size = 5

    placement_configs {
      availability_domain = "AD-1"
      subnet_id           = "ocid1.subnet.oc1..a"
    }
  }
}
