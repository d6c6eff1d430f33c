terraform {
  required_providers {
    oci = {
      source  = "hashicorp/oci"
      version = "8.3.0"
    }
  }
}

provider "oci" {
  region       = "eu-frankfurt-1"
  tenancy_ocid = "ocid1.tenancy.oc1..dummy"
  user_ocid    = "ocid1.user.oc1..dummy"
  fingerprint  = "00:00"
}
