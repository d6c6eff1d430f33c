resource "aws_launch_template" "templated" {
  name          = "nodes"
  instance_type = "c6i.large"
  instance_market_options {
    market_type = "spot"
  }
  block_device_mappings {
    device_name = "/dev/xvdb"
    ebs {
      volume_size = 500
    }
  }
  block_device_mappings {
    device_name = "/dev/xvda"
    ebs {
      volume_size = 80
      volume_type = "gp3"
    }
  }
}
