# One pool of each Terraform provider, with every attribute that describes its machines.

variable "unknown" {}

variable "secret" {
  default   = "hunter2-hunter2"
  sensitive = true
}

resource "google_container_node_pool" "a" {
  node_locations = ["z-b", "z-a"]
  node_config {
    machine_type    = "n2-standard-4"
    preemptible     = true
    disk_size_gb    = 50
    disk_type       = "pd-ssd"
    resource_labels = { team = "web" }
    taint {
      key    = "k"
      value  = "v"
      effect = "PREFER_NO_SCHEDULE"
    }
  }
  upgrade_settings {
    max_surge       = 2
    max_unavailable = 1
  }
  node_drain_config {
    respect_pdb_during_node_pool_deletion = true
  }
}

resource "aws_eks_node_group" "a" {
  subnet_ids           = ["s-1", var.unknown]
  instance_types       = ["m6i.large", "p4d.24xlarge"]
  capacity_type        = "SPOT"
  disk_size            = 50
  tags                 = { team = "web" }
  force_update_version = true
  taint {
    key    = "k"
    effect = "NO_EXECUTE"
  }
  update_config {
    max_unavailable_percentage = 25
  }
}

resource "aws_eks_node_group" "hidden" {
  subnet_ids     = var.unknown
  instance_types = ["m6i.large", var.secret]
  capacity_type  = var.secret
  disk_size      = var.unknown
  tags           = { team = var.secret, owner = var.unknown }
  taint {
    key    = "k"
    value  = var.secret
    effect = "NO_EXECUTE"
  }
}

resource "aws_eks_node_group" "templated" {
  launch_template {
    name    = "nodes"
    version = aws_launch_template.templated.latest_version
  }
}

resource "aws_eks_node_group" "on_an_older_template" {
  launch_template {
    name    = "nodes"
    version = "3"
  }
}

resource "aws_autoscaling_group" "templated" {
  availability_zones = ["z-a"]
  launch_template {
    name    = "nodes"
    version = "$Latest"
  }
  instance_refresh {
    preferences {
      min_healthy_percentage = 80
    }
  }
  tag {
    key   = "kubernetes.io/cluster/a"
    value = "owned"
  }
}

resource "aws_autoscaling_group" "mixed" {
  vpc_zone_identifier = ["s-1", "s-2"]
  mixed_instances_policy {
    instances_distribution {
      on_demand_percentage_above_base_capacity = 100
    }
    launch_template {
      launch_template_specification {
        launch_template_name = "nodes"
        version              = "$Latest"
      }
      override {
        instance_type = "m6i.large"
      }
      override {
        instance_type = "m6a.large"
      }
    }
  }
  tag {
    key   = "kubernetes.io/cluster/a"
    value = "owned"
  }
}

resource "aws_autoscaling_group" "by_requirements" {
  mixed_instances_policy {
    launch_template {
      override {
        instance_type = "m6i.large"
      }
      override {
        instance_requirements {}
      }
    }
  }
  tag {
    key   = "kubernetes.io/cluster/a"
    value = "owned"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "a" {
  vm_size         = "Standard_D4s_v5"
  zones           = [1, 2, 3]
  priority        = "Spot"
  node_taints     = ["k=v:NoSchedule"]
  os_disk_size_gb = 50
  os_disk_type    = "Ephemeral"
  tags            = { team = "web" }
  upgrade_settings {
    max_surge = "33%"
  }
}

resource "azurerm_kubernetes_cluster" "a" {
  default_node_pool {
    vm_size                      = "Standard_D2s_v5"
    only_critical_addons_enabled = true
  }
}

resource "azapi_resource" "a" {
  type = "Microsoft.ContainerService/managedClusters/agentPools@2024-09-01"
  body = {
    properties = {
      vmSize            = "Standard_D4s_v5"
      availabilityZones = ["1"]
      scaleSetPriority  = "Regular"
      nodeTaints        = ["k:NoExecute"]
      osDiskSizeGB      = 50
      osDiskType        = "Managed"
      tags              = { team = "web" }
    }
  }
}

resource "alicloud_cs_kubernetes_node_pool" "a" {
  vswitch_ids          = ["s-1", "s-2"]
  instance_types       = ["ecs.g7.large", "ecs.g6.large"]
  spot_strategy        = "SpotWithPriceLimit"
  system_disk_size     = 50
  system_disk_category = "cloud_essd"
  tags                 = { team = "web" }
  taints {
    key    = "k"
    effect = "NoSchedule"
  }
}

resource "civo_kubernetes_node_pool" "a" {
  size = "g4s.kube.small"
  taint {
    key    = "k"
    effect = "NoSchedule"
  }
}

resource "digitalocean_kubernetes_node_pool" "a" {
  size = "s-2vcpu-4gb"
  tags = ["web"]
  taint {
    key    = "k"
    effect = "NoSchedule"
  }
}

resource "exoscale_sks_nodepool" "a" {
  instance_type = "standard.medium"
  zone          = "z-a"
  disk_size     = 50
  labels        = { team = "web" }
  taints        = { k = "v:NoSchedule" }
}

resource "huaweicloud_cce_node_pool" "a" {
  flavor_id         = "s3.large.4"
  availability_zone = "random"
  tags              = { team = "web" }
  root_volume {
    size       = 50
    volumetype = "SAS"
  }
  taints {
    key    = "k"
    effect = "NoSchedule"
  }
}

resource "ibm_container_vpc_worker_pool" "a" {
  flavor = "bx2.4x16"
  zones {
    name = "z-a"
  }
  zones {
    name = "z-b"
  }
  taints {
    key    = "k"
    effect = "NoSchedule"
  }
}

resource "ionoscloud_k8s_node_pool" "a" {
  cpu_family        = "INTEL_SKYLAKE"
  availability_zone = "ZONE_1"
  storage_size      = 50
  storage_type      = "SSD"
}

resource "linode_lke_node_pool" "a" {
  type = "g6-standard-2"
  tags = ["web"]
  taint {
    key    = "k"
    effect = "NoSchedule"
  }
}

resource "oci_containerengine_node_pool" "a" {
  node_shape    = "VM.Standard.E4.Flex"
  freeform_tags = { team = "web" }
  node_source_details {
    boot_volume_size_in_gbs = "50"
  }
  node_config_details {
    size = 2
    placement_configs {
      availability_domain = "AD-1"
    }
    placement_configs {
      availability_domain = "AD-2"
      preemptible_node_config {}
    }
  }
}

resource "openstack_containerinfra_nodegroup_v1" "a" {
  flavor_id = "m1"
  labels    = { availability_zone = "z-a", boot_volume_size = "50", boot_volume_type = "ssd" }
}

resource "ovh_cloud_project_kube_nodepool" "a" {
  flavor_name        = "b3-8"
  availability_zones = ["z-a"]
  template {
    spec {
      taints = [{ key = "k", effect = "NoSchedule" }]
    }
  }
}

resource "rhcs_machine_pool" "a" {
  machine_type       = "m6i.large"
  availability_zone  = "z-a"
  use_spot_instances = true
  disk_size          = 300
  aws_tags           = { team = "web" }
  taints             = [{ key = "k", value = "v", schedule_type = "NoSchedule" }]
}

resource "rhcs_hcp_machine_pool" "a" {
  subnet_id     = "s-1"
  aws_node_pool = { instance_type = "m6i.large", disk_size = 300, tags = { team = "web" } }
}

resource "scaleway_k8s_pool" "a" {
  node_type              = "DEV1-M"
  root_volume_size_in_gb = 50
  root_volume_type       = "sbs_5k"
  tags                   = ["taint=k=v:NoSchedule"]
  upgrade_policy {
    max_surge = 2
  }
}

resource "stackit_ske_cluster" "a" {
  node_pools = [{
    name               = "a"
    machine_type       = "c1.2"
    availability_zones = ["z-a"]
    taints             = [{ key = "k", effect = "NoSchedule" }]
    volume_size        = 50
    volume_type        = "storage_premium_perf1"
    max_surge          = 1
  }]
}

resource "tencentcloud_kubernetes_node_pool" "a" {
  subnet_ids = ["s-1"]
  tags       = { team = "web" }
  auto_scaling_config {
    instance_type         = "S5.MEDIUM4"
    backup_instance_types = ["S6.MEDIUM4"]
    instance_charge_type  = "SPOTPAID"
    system_disk_size      = 50
    system_disk_type      = "CLOUD_SSD"
  }
}

resource "vultr_kubernetes_node_pools" "a" {
  plan = "vc2-2c-4gb"
  tag  = "web"
  taints {
    key    = "k"
    effect = "NoSchedule"
  }
}

resource "yandex_kubernetes_node_group" "a" {
  node_taints = ["k=v:NoSchedule"]
  labels      = { team = "web" }
  allocation_policy {
    location {
      zone = "z-a"
    }
  }
  instance_template {
    platform_id = "standard-v3"
    boot_disk {
      size = 64
      type = "network-ssd"
    }
    scheduling_policy {
      preemptible = true
    }
  }
}

resource "kubernetes_manifest" "a" {
  manifest = {
    apiVersion = "karpenter.sh/v1"
    kind       = "NodePool"
    metadata   = { name = "held" }
    spec       = { template = { spec = { taints = [{ key = "k", effect = "NoSchedule" }] } } }
  }
}
