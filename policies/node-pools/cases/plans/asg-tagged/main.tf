resource "aws_autoscaling_group" "reverted" {
  name                = "reverted"
  desired_capacity    = 2
  min_size            = 1
  max_size            = 9
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }

  tag {
    key                 = "k8s.io/cluster-autoscaler/enabled"
    value               = "true"
    propagate_at_launch = false
  }
}

resource "aws_autoscaling_group" "pinned" {
  name                = "pinned"
  desired_capacity    = 2
  min_size            = 1
  max_size            = 9
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }

  tag {
    key                 = "k8s.io/cluster-autoscaler/enabled"
    value               = "false"
    propagate_at_launch = false
  }
}

resource "aws_autoscaling_group" "capped" {
  name                = "capped"
  min_size            = 1
  max_size            = 4
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }

  tag {
    key                 = "k8s.io/cluster-autoscaler/enabled"
    value               = "true"
    propagate_at_launch = false
  }
}

resource "aws_autoscaling_group" "raised" {
  name                = "raised"
  min_size            = 4
  max_size            = 9
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }

  tag {
    key                 = "k8s.io/cluster-autoscaler/enabled"
    value               = "true"
    propagate_at_launch = false
  }
}

resource "aws_autoscaling_group" "renamed" {
  name                = "renamed"
  min_size            = 1
  max_size            = 9
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }

  tag {
    key                 = "k8s.io/cluster-autoscaler/enabled"
    value               = "true"
    propagate_at_launch = false
  }

  lifecycle {
    create_before_destroy = true
  }
}
